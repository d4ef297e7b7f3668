package server

import (
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"net/http"

	"github.com/wordloom/wordloom/embedding"
)

// embeddingsRequest and the types below follow OpenAI's API.
type embeddingsRequest struct {
	// Input is a text, or a list of them.
	Input jsontext.Value `json:"input"`
	Model string         `json:"model,omitzero"`
	// EncodingFormat is "float" or "base64".
	EncodingFormat string `json:"encoding_format,omitzero"`
	Dimensions     int    `json:"dimensions,omitzero"`
}

type embeddingsAnswer struct {
	Object string          `json:"object"`
	Data   []textEmbedding `json:"data"`
	Model  string          `json:"model"`
	Usage  struct {
		PromptTokens int `json:"prompt_tokens"`
		TotalTokens  int `json:"total_tokens"`
	} `json:"usage"`
}

type textEmbedding struct {
	Object string `json:"object"`
	Index  int    `json:"index"`
	// Embedding is a list of numbers, or their little-endian bytes.
	Embedding any `json:"embedding"`
	// Empty marks the zeros of a text with no known word.
	Empty bool `json:"empty,omitzero"`
}

func (s *server) serveEmbeddings(w http.ResponseWriter, r *http.Request) error {
	request, texts, err := readEmbeddingsRequest(w, r)
	if err != nil {
		return err
	}
	if len(s.slots) == 1 { // many clients know only OpenAI's names; the answer has ours
		request.Model = ""
	}
	slot, err := s.find(request.Model)
	if err != nil {
		return err
	}
	m, release := slot.acquire()
	defer release()
	if request.Dimensions != 0 && request.Dimensions != m.Dim() {
		return badRequest("dimensions is %d, but %s has %d; leave it out, or convert the model to that dimension", request.Dimensions, slot.name, m.Dim())
	}
	if err := checkAnswerSize(len(texts) * m.Dim()); err != nil {
		return err
	}
	rows, err := m.embed(r.Context(), &embedRequest{Text: texts})
	if err != nil {
		return err
	}
	answer := embeddingsAnswer{Object: "list", Model: slot.name}
	for i, row := range rows {
		tokens, err := m.Tokenize(r.Context(), texts[i])
		if err != nil {
			return err
		}
		answer.Usage.PromptTokens += len(tokens)
		answer.Data = append(answer.Data, textEmbedding{"embedding", i, request.encode(row.Vector, m.Dim()), row.Vector == nil})
	}
	answer.Usage.TotalTokens = answer.Usage.PromptTokens
	return reply(w, answer)
}

func readEmbeddingsRequest(w http.ResponseWriter, r *http.Request) (request embeddingsRequest, texts []string, err error) {
	if err := allow(w, r, http.MethodPost); err != nil {
		return request, nil, err
	}
	body, err := readBody(w, r)
	if err != nil {
		return request, nil, err
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return request, nil, badRequest("%v", err)
	}
	texts, ok := wordsIn(request.Input)
	switch format := request.EncodingFormat; {
	case !ok || len(texts) == 0:
		err = badRequest("input must be a text or a list of texts, and not the numbers of another model's tokens")
	case len(texts) > maxBatch:
		err = tooLarge("input has %d texts, and the limit is %d; send it in parts", len(texts), maxBatch)
	case format != "" && format != "float" && format != "base64":
		err = badRequest("encoding_format is %q, but must be float or base64", format)
	}
	return request, texts, err
}

// encode scales a vector to unit length, which OpenAI's clients count on.
func (r embeddingsRequest) encode(vector []float32, dim int) any {
	if vector == nil {
		vector = make([]float32, dim)
	}
	embedding.Normalize(vector)
	if r.EncodingFormat != "base64" {
		return vector
	}
	bytes, _ := binary.Append(nil, binary.LittleEndian, vector) // numbers have a fixed size
	return bytes
}

type openAIModels struct {
	Object string        `json:"object"`
	Data   []openAIModel `json:"data"`
}

type openAIModel struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int    `json:"created"` // 0, since a model holds no time
	OwnedBy string `json:"owned_by"`
}

func (s *server) serveOpenAIModels(w http.ResponseWriter, r *http.Request) error {
	if err := allow(w, r, http.MethodGet); err != nil {
		return err
	}
	list := openAIModels{Object: "list"}
	for _, slot := range s.slots {
		list.Data = append(list.Data, openAIModel{ID: slot.name, Object: "model", OwnedBy: "wordloom"})
	}
	return reply(w, list)
}

type openAIFailure struct {
	Error struct {
		Message string `json:"message"`
		Type    string `json:"type"`
	} `json:"error"`
}

func openAIFailureOf(f *failure) (o openAIFailure) {
	o.Error.Message, o.Error.Type = f.Message, "invalid_request_error"
	if f.Status >= http.StatusInternalServerError {
		o.Error.Type = "server_error"
	}
	return o
}
