"""`python -m edge_emotion`, the same as the `edge-emotion` command."""

import sys

from edge_emotion.cli.main import main

sys.exit(main())
