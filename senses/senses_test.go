package senses

import (
	"errors"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/vocab"
	"github.com/wordloom/wordloom/train/word2vec"
)

func TestAMergedWordComesApart(t *testing.T) {
	text := strings.NewReplacer("t1w1 ", "bank ", "t5w2 ", "bank ", "t1w2 ", "banks ", "t8w1 ", "bandit ").Replace(testenv.Topics(20_000))
	c := testenv.Must(corpus.Read(t.Context(), strings.NewReader(text), corpus.Config{}))(t)
	defer c.Close()
	f := testenv.Must(New(testenv.Must(word2vec.Train(t.Context(), c, word2vec.Config{Dim: 30}))(t)))(t)
	if plain := testenv.Must(f.Of("t2w1"))(t); len(plain.Senses) != 1 || plain.Senses[0].Share != 1 {
		t.Errorf("a word of one topic has %+v", plain.Senses)
	}
	bank := testenv.Must(f.Of("Bank"))(t)
	for _, topic := range []string{"t1w", "t5w"} {
		sense, _, err := bank.Pick("the banks of " + topic + "7")
		testenv.Check(t, err)
		for _, word := range bank.Senses[sense].Words {
			if len(bank.Senses) != 2 || !testenv.SameTopic(topic, word) && word != "banks" {
				t.Fatalf("a sentence of %s picks sense %d of %+v", topic, sense, bank.Senses)
			}
		}
	}
	for sentence, uses := range map[string]bool{"t1w4 t1w7": false, "t1w4 bandit": false, "t1w4 banking": true, "t1w4_bank of": true} {
		if _, _, err := bank.Pick(sentence); (err == nil) != uses {
			t.Errorf("%q gave %v", sentence, err)
		}
	}
	if _, _, err := bank.Pick("bank xyzzy"); !errors.Is(err, errNoContext) {
		t.Errorf("a sentence without context gave %v", err)
	}
}

func TestIrregularFormsAreTheWord(t *testing.T) {
	m := testenv.Must(embedding.New(embedding.Data{Vocab: vocab.Of("mouse", "knife", "go"), Dim: 1, Vectors: []float32{1, 1, 1}}))(t)
	for pair, want := range map[[2]string]bool{
		{"mouse", "mice"}: true, {"mice", "mouse"}: true, {"go", "went"}: true, {"knife", "knives"}: true, {"cactus", "cacti"}: true,
		{"mouse", "moose"}: false, {"knife", "wives"}: false, {"mouse", "geese"}: false,
	} {
		w := &Word{Term: embedding.Term{Parts: pair[:1]}, finder: &Finder{model: m}}
		if w.uses(pair[1]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}
