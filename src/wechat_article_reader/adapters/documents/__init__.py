"""The writers of Word, EPUB and PDF files."""
