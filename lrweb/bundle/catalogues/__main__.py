"""`python -m lrweb.bundle.catalogues [CODE]` updates every catalogue, and starts one for CODE."""

import sys

from lrweb.bundle.catalogues.checking import faults
from lrweb.bundle.catalogues.extraction import messages
from lrweb.bundle.catalogues.updating import updated, write
from lrweb.translation import languages

source = messages()
for code in sorted({*languages()[1:], *sys.argv[1:]}):
    catalogue = updated(code, source)
    write(code, catalogue)
    for message in catalogue:
        for fault in faults(message) if message.id else ():
            print(f"{code}: {message.id!r}: {fault}")
