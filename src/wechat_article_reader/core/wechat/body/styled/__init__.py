"""Read the styled look: a second walk traces the body's elements, and their styles are laid over the plain nodes.

Plain reading pays nothing for it, and no style can change a word, a heading or a cursor.
"""
