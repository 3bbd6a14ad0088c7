"""A checked report as a reader sees it. The web page, the PDF, the Word file and the slides each draw this."""
