#!/bin/sh
# An auditui sender. It prints this text in place of the model, and ignores its arguments.
printf '%s\n' {{text}}
