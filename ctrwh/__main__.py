import sys

from ctrwh.cli import main

sys.exit(main())
