import sys

from lrweb.cli import main

sys.exit(main())
