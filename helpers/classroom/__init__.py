"""What a class needs: typed numbers, matrix and scene files, exercises, worksheets."""
