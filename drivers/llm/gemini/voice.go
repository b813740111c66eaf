package gemini

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"mime"
	"strconv"
	"strings"

	"google.golang.org/genai"
)

const (
	defaultVoice = "Kore"
	usualRate    = 24000
)

// A Voice turns text into speech. It is safe for concurrent use.
type Voice struct {
	service service
	model   string
}

// NewVoice prepares Gemini's speech model. It asks the service nothing.
func NewVoice(ctx context.Context, o *Options) (*Voice, error) {
	o = cmp.Or(o, &Options{})
	s, err := connect(ctx, o)
	if err != nil {
		return nil, err
	}
	return &Voice{service: s, model: cmp.Or(o.SpeechModel, DefaultSpeechModel)}, nil
}

// Speak returns a WAV file of the text in one of Gemini's voices, such as
// "Puck". An empty voice means "Kore". It fails as [Model.Generate] does.
func (v *Voice) Speak(ctx context.Context, text, voice string) ([]byte, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("gemini: there is no text to speak")
	}
	response, err := v.service.generate(ctx, v.model, genai.NewContentFromText(text, genai.RoleUser), &genai.GenerateContentConfig{
		ResponseModalities: []string{string(genai.ModalityAudio)},
		SpeechConfig: &genai.SpeechConfig{VoiceConfig: &genai.VoiceConfig{
			PrebuiltVoiceConfig: &genai.PrebuiltVoiceConfig{VoiceName: cmp.Or(voice, defaultVoice)},
		}},
	})
	if err != nil {
		return nil, v.service.explain(ctx, err)
	}
	parts, err := v.service.finished(response)
	if err != nil {
		return nil, err
	}
	var audio genai.Blob
	for _, part := range parts {
		if blob := part.InlineData; blob != nil {
			audio.MIMEType, audio.Data = blob.MIMEType, append(audio.Data, blob.Data...)
		}
	}
	switch {
	case len(audio.Data) == 0:
		return nil, errors.New("gemini: the answer holds no audio; check that the model is a speech model")
	case bytes.HasPrefix(audio.Data, []byte("RIFF")):
		return audio.Data, nil
	}
	return wrapSamples(audio.Data, sampleRate(audio.MIMEType)), nil
}

// sampleRate reads a type such as audio/L16;codec=pcm;rate=24000.
func sampleRate(mimeType string) uint32 {
	_, params, _ := mime.ParseMediaType(mimeType)
	rate, _ := strconv.ParseUint(params["rate"], 10, 32)
	return cmp.Or(uint32(rate), usualRate)
}

// wrapSamples makes a WAV file of the bare 16-bit mono samples that models before 3.8 return.
func wrapSamples(samples []byte, rate uint32) []byte {
	const pcm, channels, sampleBytes = 1, 1, 2
	le, size := binary.LittleEndian, uint32(len(samples))
	wav := le.AppendUint32([]byte("RIFF"), 36+size)
	wav = le.AppendUint32(append(wav, "WAVEfmt "...), 16)
	wav = le.AppendUint16(le.AppendUint16(wav, pcm), channels)
	wav = le.AppendUint32(le.AppendUint32(wav, rate), rate*sampleBytes)
	wav = le.AppendUint16(le.AppendUint16(wav, sampleBytes), 8*sampleBytes)
	wav = le.AppendUint32(append(wav, "data"...), size)
	return append(wav, samples...)
}
