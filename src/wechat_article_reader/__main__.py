"""`python -m wechat_article_reader` is the same as the installed command."""

from .cli import main

main()
