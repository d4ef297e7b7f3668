package format

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/wordloom/wordloom/internal/testenv"
)

func FuzzModel2vec(f *testing.F) {
	stored := func(name string) []byte {
		return testenv.Must(os.ReadFile("../testdata/v1/tasks/model2vec/" + name))(f)
	}
	f.Add(stored("model.safetensors"), stored("tokenizer.json"), stored("config.json"))
	f.Fuzz(func(t *testing.T, vectors, tokenizer, config []byte) {
		defer testenv.Frugal(t)()
		folder := fstest.MapFS{"model.safetensors": {Data: vectors}, "tokenizer.json": {Data: tokenizer}, "config.json": {Data: config}}
		m, err := readFolder(t.Context(), folder, ".", "model")
		if err != nil {
			return
		}
		if text, err := m.Encode("Cats run [UNK]!"); err == nil && len(text.Vector) != m.Dim() {
			t.Errorf("the vector is %v", text.Vector)
		}
	})
}
