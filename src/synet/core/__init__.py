"""What every part needs: errors, files, progress, workers and compiled kernels."""
