"""Later versions of a finished report: revise, mend, distrust and refresh."""
