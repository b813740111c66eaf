package geminitest

import (
	"encoding/binary"
	"strings"
)

// ThoughtTokens is what every written answer spends on thinking.
const ThoughtTokens = 10

func tokens(text string) int { return (len(text) + bytesPerToken - 1) / bytesPerToken }

func (s *Server) respond(r Request, fault Fault) object {
	usage := object{"promptTokenCount": tokens(r.Prefix) + tokens(r.Text)}
	if r.Cache != "" {
		usage["cachedContentTokenCount"] = tokens(r.Prefix)
	}
	candidate := object{"finishReason": "STOP"}
	switch {
	case fault == PromptBlocked:
		return object{"promptFeedback": object{"blockReason": "PROHIBITED_CONTENT"}, "usageMetadata": usage}
	case fault == Blocked:
		candidate["finishReason"] = "SAFETY"
	case r.Op == Speak:
		candidate["content"] = object{"role": "model", "parts": []object{{"inlineData": speech(r)}}}
	default:
		text := s.answer(r)
		if fault == ProseBeforeJSON {
			text = "Certainly! Here is the JSON that you asked for:\n```json\n" + text + "\n```"
		}
		if fault == Truncated {
			text, candidate["finishReason"] = text[:len(text)/2], "MAX_TOKENS"
		}
		if room := max(r.MaxTokens-ThoughtTokens, 0); r.MaxTokens > 0 && tokens(text) > room {
			text, candidate["finishReason"] = text[:room*bytesPerToken], "MAX_TOKENS"
		}
		usage["candidatesTokenCount"], usage["thoughtsTokenCount"] = tokens(text), ThoughtTokens
		candidate["content"] = object{"role": "model", "parts": []object{{"text": text}}}
		if r.Pages != nil {
			candidate["urlContextMetadata"] = object{"urlMetadata": retrievals(r.Pages)}
		}
	}
	return object{"candidates": []object{candidate}, "usageMetadata": usage}
}

// retrievals reports on pages without fetching any.
func retrievals(pages []string) []object {
	var all []object
	for _, page := range pages {
		status := "URL_RETRIEVAL_STATUS_SUCCESS"
		if strings.Contains(page, Paywalled) {
			status = "URL_RETRIEVAL_STATUS_PAYWALL"
		}
		all = append(all, object{"retrievedUrl": page, "urlRetrievalStatus": status})
	}
	return all
}

// speech is a 400 Hz tone, 10 ms for each byte of text: a WAV file from model
// 3.8 on, and bare samples before it.
func speech(r Request) object {
	const rate, period = 24000, 60
	var samples []byte
	for i := range len(r.Text) * rate / 100 {
		samples = binary.LittleEndian.AppendUint16(samples, uint16(int16((i%period-period/2)*200)))
	}
	if r.Model < "gemini-3.8" {
		return object{"mimeType": "audio/L16;codec=pcm;rate=24000", "data": samples}
	}
	const format = "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\xc0\x5d\x00\x00\x80\xbb\x00\x00\x02\x00\x10\x00data"
	wav := binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len(format)+4+len(samples)))
	wav = binary.LittleEndian.AppendUint32(append(wav, format...), uint32(len(samples)))
	return object{"mimeType": "audio/wav", "data": append(wav, samples...)}
}
