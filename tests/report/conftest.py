from compiling import compile_latex

__all__ = ["compile_latex"]
