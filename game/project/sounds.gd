class_name Sounds
extends Node
## Synthesises and plays the sound effects. Each sound is a sine wave with a sliding pitch, mixed
## with low-pass filtered noise, and fades out.

## Samples per second.
const SAMPLE_RATE := 22050
## How many sounds can play at once. A further sound cuts off the oldest.
const MAX_VOICES := 12
## The distance at which a sound becomes silent, in metres.
const AUDIBLE_DISTANCE := 30.0
## The arguments of _synthesise() for each sound.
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

## The audio stream of each sound, by name.
var streams := {}

var _voices: Array[AudioStreamPlayer] = []


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	for sound: String in RECIPES:
		streams[sound] = _synthesise.callv(RECIPES[sound])
	for _voice in MAX_VOICES:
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


## Plays a sound more quietly the farther [param point] is from the camera.
func play_at(sound: String, point: Vector3) -> void:
	var distance := get_viewport().get_camera_3d().global_position.distance_to(point)
	if distance < AUDIBLE_DISTANCE:
		play(sound, pow(1.0 - distance / AUDIBLE_DISTANCE, 2.0))


## Returns a sound of [param duration] seconds whose pitch slides between two frequencies, in hertz.
## [param noise_share] is from 0 (a pure tone) to 1 (only noise). [param brightness] is the
## coefficient of the noise's low-pass filter, from 0 (dull) to 1 (unfiltered).
func _synthesise(
	duration: float, start_pitch: float, end_pitch: float, noise_share: float, brightness: float
) -> AudioStream:
	var count := int(duration * SAMPLE_RATE)
	var samples := PackedByteArray()
	samples.resize(2 * count)
	var phase := 0.0
	var noise := 0.0
	for index in count:
		var progress := float(index) / count
		phase += TAU * lerpf(start_pitch, end_pitch, progress) / SAMPLE_RATE
		noise = lerpf(noise, randf_range(-1.0, 1.0), brightness)
		var envelope := minf(index / 40.0, 1.0) * pow(1.0 - progress, 2.0)
		samples.encode_s16(
			2 * index, int(20000.0 * envelope * lerpf(sin(phase), 1.5 * noise, noise_share))
		)
	var stream := AudioStreamWAV.new()
	stream.format = AudioStreamWAV.FORMAT_16_BITS
	stream.mix_rate = SAMPLE_RATE
	stream.data = samples
	return stream
