# The audit's steps, the rules that it answers, and how large something must be to be worth the user's time.

steps:
  - {title: Scenarios, minutes: 4, asks: "Where did the tokens go?"}
  - {title: Reasoning, minutes: 3, asks: "Does the work need that much thought?"}
  - {title: Context, minutes: 6, asks: "What does every request carry?"}
  - {title: Tools, minutes: 4, asks: "Which tools are sent and never called?"}
  - {title: Tool output, minutes: 4, asks: "What is sent again and again?"}
  - {title: Cron, minutes: 5, asks: "What runs while nobody is there?"}
  - {title: Plan, minutes: 4, asks: "What do you change, and what will it save?"}

rules:
  - Measure before cutting
  - Keep the flagship for hard work
  - Lower the default reasoning
  - No model for work with a known answer
  - Trim always-loaded context
  - Load skills in layers
  - Send only the tools a task needs
  - Filter tool results
  - Limit the agent's loop
  - Start a new session for a new task
  - Split memory by purpose
  - Wake a job only when something changed
  - Ask for short output
  - Hold the saving with budgets

floors:
  finding_share: 0.002  # of the period's tokens or cost
  fix_share: 0.01       # of the cost
  fix_dollars_a_week: 0.10
