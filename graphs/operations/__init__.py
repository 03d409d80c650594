"""Each module here is one operation of a program, and has the name that `Operation.op` gives it."""
