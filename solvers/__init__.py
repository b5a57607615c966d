"""Arrays in, a certified fit out. Each method's file opens with its formula: start at svm.py."""
