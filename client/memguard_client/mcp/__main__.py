from memguard_client.mcp.cli import main

raise SystemExit(main())
