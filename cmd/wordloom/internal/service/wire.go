package service

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/wordloom/wordloom/internal/raw"
)

// message is what passes in either direction. On the wire it is the sizes of
// three parts, as little-endian uint64s, and then the parts: the header as JSON,
// the texts, and float32 numbers. Texts go apart because they can be any bytes.
type message struct {
	header
	texts   []string
	numbers []float32
}

type header struct {
	// Op is an operation, or from the service one of "note", "progress", "more",
	// "part", "done" and "error". The client answers each "more" with "data" or "end".
	Op string `json:"op"`
	// Dir is the client's working directory.
	Dir string `json:"dir,omitzero"`
	// Models lists those to use, and Close those to forget first, by the client's numbers.
	Models []int `json:"models,omitzero"`
	Close  []int `json:"close,omitzero"`
	// Options holds keywords, which are spelled as flags are.
	Options map[string]any `json:"options,omitzero"`
	// Frames lists the files in which the client has put the frames of some keywords, after which they are named.
	Frames []string `json:"frames,omitzero"`
	// Source says what the data are: "texts", "lists" or "table". Without it, the texts are paths.
	Source string `json:"source,omitzero"`
	Result any    `json:"result,omitzero"`
	// Warnings and Remarks say how queries were understood: with a loss, and without.
	Warnings []string `json:"warnings,omitzero"`
	Remarks  []string `json:"remarks,omitzero"`

	// Separator follows each text, and is in none. Lengths, if set, cuts the texts into lists.
	Separator string `json:"separator,omitzero"`
	Lengths   []int  `json:"lengths,omitzero"`
}

func (m *message) addList(texts ...string) {
	m.texts = append(m.texts, texts...)
	m.Lengths = append(m.Lengths, len(texts))
}

func (m *message) lists() [][]string {
	lists := make([][]string, len(m.Lengths))
	rest := m.texts
	for i, n := range m.Lengths {
		lists[i], rest = rest[:n:n], rest[n:]
	}
	return lists
}

func readMessage(r io.Reader) (*message, error) {
	var sizes [3]uint64
	if err := binary.Read(r, binary.LittleEndian, &sizes); err != nil {
		return nil, err
	}
	m := &message{numbers: make([]float32, sizes[2]/4)}
	head, text := make([]byte, sizes[0]), make([]byte, sizes[1])
	for _, part := range [][]byte{head, text, raw.Bytes(m.numbers)} {
		if _, err := io.ReadFull(r, part); err != nil {
			return nil, err
		}
	}
	decoder := json.NewDecoder(strings.NewReader(raw.String(head)))
	decoder.UseNumber() // a seed has 64 bits
	if err := decoder.Decode(&m.header); err != nil {
		return nil, err
	}
	if len(text) > 0 {
		m.texts = strings.Split(strings.TrimSuffix(raw.String(text), m.Separator), m.Separator)
	}
	return m, nil
}

func (m *message) writeTo(w io.Writer) error {
	m.Separator = "\x00"
	if slices.ContainsFunc(m.texts, func(text string) bool { return strings.Contains(text, "\x00") }) {
		m.Separator = "<" + rand.Text() + ">"
	}
	head, err := json.Marshal(m.header)
	if err != nil {
		return err
	}
	var text []byte
	for _, t := range m.texts {
		text = append(append(text, t...), m.Separator...)
	}
	numbers := raw.Bytes(m.numbers)
	sizes := []uint64{uint64(len(head)), uint64(len(text)), uint64(len(numbers))}
	for _, part := range [][]byte{raw.Bytes(sizes), head, text, numbers} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}
