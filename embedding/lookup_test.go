package embedding_test

import (
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/text/vocab"
)

func TestATermSaysWhatTheTokenizerDropped(t *testing.T) {
	for _, kind := range []tokenize.Kind{tokenize.Words, tokenize.Auto} {
		d := embedding.Data{Vocab: vocab.Of("c", "net", "5", "f#", "🙂"), Dim: 1, Vectors: []float32{1, 2, 3, 4, 5}}
		d.Tokenizer.Kind = kind
		m := testenv.Must(embedding.New(d))(t)
		for text, want := range map[string]string{
			"C++": "++", "C#": "#", ".NET": ".", "-5": "-", "$5, 5%": "$%", "c + c": "+",
			"f#": "", "C": "", "c 🙂": "", `“C,” (net) - c-net... 5!`: "",
		} {
			if got := testenv.Must(m.Embed(text))(t).Lost; got != want {
				t.Errorf("%s: %q lost %q, want %q", kind, text, got, want)
			}
		}
		if got := testenv.Must(m.Describe())(t).Tokenizer; (got == "") != (kind == tokenize.Auto) {
			t.Errorf("%s is described as %q", kind, got)
		}
	}
}
