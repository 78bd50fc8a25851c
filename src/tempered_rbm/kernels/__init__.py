"""Compiled code that all samplers share. None of it is public. layout.py explains the terms.

Training must give the same bits on every CPU, so code on that path uses only IEEE addition,
subtraction, multiplication and division in a written order: no fast-math, BLAS or libm.
"""
