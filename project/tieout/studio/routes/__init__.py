"""What each view asks of the workspace. A public function `grid` in `panel.py` is `panel.grid`."""
