"""Records a function after each pass, with where each instruction came from, and makes a page of that."""
