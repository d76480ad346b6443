# Add-ons that claim to save tokens. Ranges come from independent measurements, not from their makers' claims.

caveman:
  title: Caveman
  standing_tokens: 2650
  low: 0
  high: 0.085  # of the output that is not reasoning

ponytail:
  title: Ponytail
  standing_tokens: 1880
  low: 0
  high: 0.10  # of coding sessions; one test made an OpenAI reasoning model 39% dearer
  models: claude

rtk:
  title: RTK
  standing_tokens: 230
  low: 0
  high: 1
  commands:  # the share of each command's output that it removes
    'git (status|log|push|pull|branch|fetch|stash)': 0.46
    'git (diff|show)': 0.2
    'grep|rg': 0.1
    'ls|find|tree': 0.65
    '(python3? -m |uv run )?pytest|cargo test|go test|(npx )?(playwright|vitest|jest)': 0.9
    'cargo (build|clippy)|go build|ruff check|mypy|(npx )?(tsc|eslint|biome)|golangci-lint': 0.8
    'gh (pr|run|issue)|docker|kubectl|aws|pnpm': 0.8
    'pip|psql|npm run|curl|make|mvn|terraform plan|helm|systemctl status|ps|df|du': 0.6

context-mode:
  title: Context Mode
  standing_tokens: 8000
  low: 0
  high: 0.2  # of sessions that are full of large results
