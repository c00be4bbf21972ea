"""``python -m emendo``."""

from emendo.cli.main import main

raise SystemExit(main())
