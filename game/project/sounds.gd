class_name Sounds
extends Node
## Every sound is a sliding tone mixed with dulled noise, which dies away.

const RATE := 22050
const VOICES := 12
const AUDIBLE := 30.0
## Seconds, the first and the last pitch in hertz, the share of noise, and how bright that is.
const RECIPES := {
	"shot": [0.22, 160.0, 45.0, 0.75, 0.45],
	"click": [0.04, 1400.0, 900.0, 0.4, 0.9],
	"reload": [0.3, 280.0, 620.0, 0.55, 0.6],
	"slash": [0.2, 900.0, 300.0, 0.92, 0.3],
	"throw": [0.16, 300.0, 500.0, 0.9, 0.12],
	"clink": [0.3, 2300.0, 2200.0, 0.1, 0.9],
	"blast": [0.9, 80.0, 25.0, 0.8, 0.1],
	"step": [0.08, 95.0, 60.0, 0.6, 0.1],
	"clang": [0.2, 640.0, 590.0, 0.25, 0.7],
	"wind_down": [0.7, 520.0, 60.0, 0.1, 0.3],
	"query": [0.25, 380.0, 560.0, 0.0, 0.1],
	"alarm": [0.6, 760.0, 1150.0, 0.05, 0.5],
	"hurt": [0.25, 140.0, 70.0, 0.4, 0.2],
	"chime": [0.45, 1050.0, 1580.0, 0.0, 0.1],
}

var streams := {}

var _voices: Array[AudioStreamPlayer] = []


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	for sound: String in RECIPES:
		streams[sound] = _synthesised.callv(RECIPES[sound])
	for _voice in VOICES:
		_voices.append(AudioStreamPlayer.new())
		add_child(_voices[-1])


func set_volume(volume: float) -> void:
	AudioServer.set_bus_volume_linear(0, volume)


func play(sound: String, loudness := 1.0) -> void:
	var voice: AudioStreamPlayer = _voices.pop_front()
	_voices.append(voice)
	voice.stream = streams[sound]
	voice.volume_linear = loudness
	voice.play()


## The farther from the player, the fainter.
func play_at(sound: String, place: Vector3) -> void:
	var distance := get_viewport().get_camera_3d().global_position.distance_to(place)
	if distance < AUDIBLE:
		play(sound, pow(1.0 - distance / AUDIBLE, 2.0))


func _synthesised(time: float, from: float, to: float, hiss: float, bright: float) -> AudioStream:
	var count := int(time * RATE)
	var samples := PackedByteArray()
	samples.resize(2 * count)
	var phase := 0.0
	var noise := 0.0
	for index in count:
		var gone := float(index) / count
		phase += TAU * lerpf(from, to, gone) / RATE
		noise = lerpf(noise, randf_range(-1.0, 1.0), bright)
		var swell := minf(index / 40.0, 1.0) * pow(1.0 - gone, 2.0)
		samples.encode_s16(2 * index, int(20000.0 * swell * lerpf(sin(phase), 1.5 * noise, hiss)))
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = RATE
	stream.data = samples
	return stream
