"""The package's entry point: the command line or, with no arguments, the web page."""

import os
import sys

from wechat_article_reader.cli import main

if sys.platform == "win32":
    import ctypes

    # PyInstaller sets a folder for DLLs that the browser would inherit, and then keep in use. This one is ours alone.
    os.add_dll_directory(sys._MEIPASS)
    ctypes.windll.kernel32.SetDllDirectoryW(None)

if sys.argv[1:]:
    main()
else:
    from wechat_article_reader.cli.double_click import start_page

    start_page()
