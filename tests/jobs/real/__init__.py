"""Job levers on the real agents. Each module runs inside the rig's sandbox."""
