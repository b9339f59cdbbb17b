class_name Style
extends RefCounted
## How the display and the menus look. All text is plain, since some of it comes from files.


static func theme() -> Theme:
	var it := Theme.new()
	it.default_font_size = 18
	it.set_color("font_color", "Label", Palette.PAPER)
	it.set_color("font_outline_color", "Label", Palette.NIGHT)
	it.set_constant("outline_size", "Label", 5)
	it.set_constant("separation", "VBoxContainer", 10)
	it.set_stylebox("panel", "PanelContainer", box(Color(Palette.NIGHT, 0.92), Palette.BRASS, 24))
	it.set_stylebox("normal", "Button", box(Palette.IRON.darkened(0.4), Palette.IRON, 8))
	it.set_stylebox("hover", "Button", box(Palette.IRON, Palette.BRASS, 8))
	it.set_stylebox("pressed", "Button", box(Palette.IRON, Palette.FLAME, 8))
	it.set_stylebox("disabled", "Button", box(Palette.NIGHT, Palette.IRON.darkened(0.4), 8))
	it.set_stylebox("focus", "Button", box(Color.TRANSPARENT, Palette.BRASS, 8))
	it.set_stylebox("background", "ProgressBar", box(Color(Palette.NIGHT, 0.7), Palette.IRON, 0))
	it.set_stylebox("fill", "ProgressBar", box(Palette.COPPER, Color.TRANSPARENT, 0))
	return it


static func box(fill: Color, edge: Color, margin: int) -> StyleBox:
	var it := StyleBoxFlat.new()
	it.bg_color = fill
	it.border_color = edge
	it.set_border_width_all(1)
	it.set_corner_radius_all(4)
	it.set_content_margin_all(margin)
	return it


## "field_of_view" becomes "Field of view".
static func sentence(words: String) -> String:
	return words.left(1).to_upper() + words.substr(1).replace("_", " ")


static func label(text: String, size := 18, colour := Palette.PAPER) -> Label:
	var it := Label.new()
	it.text = text
	it.add_theme_font_size_override("font_size", size)
	it.add_theme_color_override("font_color", colour)
	return it
