class_name Style
extends RefCounted
## The look of the HUD and the menus. Text is never parsed as markup, because some comes from files.


static func theme() -> Theme:
	var result := Theme.new()
	result.default_font_size = 18
	result.set_color("font_color", "Label", Palette.PAPER)
	result.set_color("font_outline_color", "Label", Palette.NIGHT)
	result.set_constant("outline_size", "Label", 5)
	result.set_constant("separation", "VBoxContainer", 10)
	result.set_stylebox(
		"panel", "PanelContainer", box(Color(Palette.NIGHT, 0.92), Palette.BRASS, 24)
	)
	result.set_stylebox("normal", "Button", box(Palette.IRON.darkened(0.4), Palette.IRON, 8))
	result.set_stylebox("hover", "Button", box(Palette.IRON, Palette.BRASS, 8))
	result.set_stylebox("pressed", "Button", box(Palette.IRON, Palette.FLAME, 8))
	result.set_stylebox("disabled", "Button", box(Palette.NIGHT, Palette.IRON.darkened(0.4), 8))
	result.set_stylebox("focus", "Button", box(Color.TRANSPARENT, Palette.BRASS, 8))
	result.set_stylebox(
		"background", "ProgressBar", box(Color(Palette.NIGHT, 0.7), Palette.IRON, 0)
	)
	result.set_stylebox("fill", "ProgressBar", box(Palette.COPPER, Color.TRANSPARENT, 0))
	return result


static func box(fill: Color, edge: Color, margin: int) -> StyleBox:
	var result := StyleBoxFlat.new()
	result.bg_color = fill
	result.border_color = edge
	result.set_border_width_all(1)
	result.set_corner_radius_all(4)
	result.set_content_margin_all(margin)
	return result


## Turns an identifier into words: "field_of_view" becomes "Field of view".
static func sentence(words: String) -> String:
	return words.left(1).to_upper() + words.substr(1).replace("_", " ")


static func label(text: String, size := 18, colour := Palette.PAPER) -> Label:
	var result := Label.new()
	result.text = text
	result.add_theme_font_size_override("font_size", size)
	result.add_theme_color_override("font_color", colour)
	return result
