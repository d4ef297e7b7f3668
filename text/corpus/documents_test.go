package corpus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/text/tokenize"
)

func documentsOf(texts ...string) iter.Seq2[source.Document, error] {
	return func(yield func(source.Document, error) bool) {
		for i, text := range texts {
			if !yield(source.Document{ID: strconv.Itoa(i), Text: text}, nil) {
				return
			}
		}
	}
}

// readDocuments returns the documents with their tokens as Text, and checks that they make up the stream.
func readDocuments(t testenv.Fataler, c *Corpus) (docs []source.Document) {
	var joined []uint32
	testenv.Check(t, c.EachDocument(context.Background(), func(doc source.Document, ids []uint32) error {
		var words []string
		for _, id := range ids {
			if !IsBreak(id) {
				words = append(words, c.Vocab.Word(int(id)))
			}
		}
		doc.Text += strings.Join(words, " ")
		docs = append(docs, doc)
		joined = append(joined, ids...)
		return nil
	}))
	stream := make([]uint32, c.Len())
	testenv.Check(t, c.ReadAt(stream, 0))
	if !slices.Equal(joined, stream) {
		t.Fatal("the documents do not make up the stream")
	}
	return docs
}

// checkDocuments reads texts as a table and as documents, with identities and without.
func checkDocuments(t testenv.Fataler, texts []string, cfg Config) {
	var table strings.Builder
	for i, text := range texts {
		testenv.Check(t, json.NewEncoder(&table).Encode(map[string]any{"id": i, "text": text}))
	}
	cfg.Columns = []string{"text"}
	want := decode(t, testenv.Must(loadText(table.String(), cfg))(t))
	for _, cfg.KeepDocuments = range []bool{false, true} {
		for _, c := range []*Corpus{
			testenv.Must(loadText(table.String(), cfg))(t),
			testenv.Must(FromDocuments(context.Background(), documentsOf(texts...), cfg))(t),
		} {
			if cfg.KeepDocuments {
				docs := readDocuments(t, c)
				if len(docs) != len(texts) {
					t.Fatal(len(docs), " documents of ", len(texts))
				}
				for i, doc := range docs {
					if want := strings.Join(c.Tokenizer.Tokens(texts[i]), " "); doc.ID != strconv.Itoa(i) || doc.Text != want {
						t.Fatal(fmt.Sprintf("document %d is %.99q with the id %s, want %.99q", i, doc.Text, doc.ID, want))
					}
				}
			}
			if !slices.Equal(decode(t, c), want) {
				t.Fatal("the streams differ, with KeepDocuments ", cfg.KeepDocuments)
			}
		}
	}
}

func TestDocumentsAreATablesRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.SampledFrom([]string{" ", "  ", "\n", "\r\n", "a ", "The ", "the ", "! ", "^^ ", "<br>", "사과를 ", "간다  "})
		texts := []string{"some words"}
		for _, pieces := range rapid.SliceOfN(rapid.SliceOfN(piece, 0, 5), 0, 20).Draw(t, "texts") {
			texts = append(texts, strings.Join(pieces, ""))
		}
		cfg := Config{MinCount: 1, Memory: minMemory, Layout: rapid.SampledFrom(layouts).Draw(t, "layout")}
		cfg.Tokenizer.Stop("the")
		checkDocuments(t, rapid.Permutation(texts).Draw(t, "order"), cfg)
	})
}

func TestDocumentsSurviveBlocksSpillsAndPhrases(t *testing.T) {
	texts := []string{"", strings.Repeat("a b c d e f g h i j k l. ", blockSize/10)}
	for i := range 40_000 {
		texts = append(texts, []string{"", "^^", fmt.Sprintf("w%d new york x%d. 사과를 y%d", i, i, i), "new", "york"}[i%5])
	}
	checkDocuments(t, texts, Config{KeepRare: true, Phrases: 1, Memory: 2 * minMemory})
}

func TestDocumentsOfAFolder(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFile(t, dir, "a.txt", "One. Two\r\n\r\n***\rthree")
	testenv.WriteFile(t, dir, "b.csv", "n,text\n1,four five\n2,\n3,\"six\nseven\"\n")
	testenv.WriteFile(t, dir, "c.txt", "")
	testenv.WriteFile(t, dir, "d.csv", "id,text\nx,eight nine\n")
	cfg := Config{MinCount: 1, Columns: []string{"text"}}
	plain := testenv.Must(Load(t.Context(), []string{dir}, cfg))(t)
	if plain.EachDocument(t.Context(), nil) == nil || plain.Partitions() != 1 {
		t.Error("a plain local corpus has no documents, and one partition")
	}
	cfg.KeepDocuments = true
	c := testenv.Must(Load(t.Context(), []string{dir}, cfg))(t)
	var got []string
	for _, doc := range readDocuments(t, c) {
		got = append(got, fmt.Sprintf("%s %s:%d %s", doc.ID, filepath.Base(doc.Place.File), doc.Place.Number, doc.Text))
	}
	want := []string{"1 a.txt:1 one two", "2 a.txt:2 ", "3 a.txt:3 ", "4 a.txt:4 three", "5 b.csv:2 four five", "6 b.csv:3 ", "7 b.csv:4 six seven", "x d.csv:2 eight nine"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got, want := decode(t, c), decode(t, plain); !slices.Equal(got, want) {
		t.Errorf("the stream is %q, want %q", got, want)
	}
}

func TestDocumentsWithoutAnyToken(t *testing.T) {
	stopping := Config{}
	stopping.Tokenizer.Stop("the")
	for text, cfg := range map[string]Config{"^^": {Phrases: 1}, "the": stopping, "...": {Tokenizer: tokenize.Tokenizer{Kind: tokenize.Korean}}} {
		cfg.KeepDocuments = true
		c := testenv.Must(FromDocuments(t.Context(), documentsOf("", text), cfg))(t)
		if docs := readDocuments(t, c); len(docs) != 2 || len(decode(t, c)) != 0 {
			t.Errorf("%s gave %+v", text, docs)
		}
	}
}

func TestSentencesAreDocuments(t *testing.T) {
	sentences := [][]string{{}, slices.Repeat([]string{"long"}, blockSize)}
	for i := range 60_000 {
		sentences = append(sentences, [][]string{{}, {"a\x00", strconv.Itoa(i)}}[i%2])
	}
	c := testenv.Must(FromSentences(t.Context(), slices.Values(sentences), Config{MinCount: 1, KeepDocuments: true}))(t)
	defer c.Close()
	docs := readDocuments(t, c)
	for i, sentence := range sentences {
		if docs[i].ID != strconv.Itoa(i+1) || docs[i].Text != strings.Join(sentence, " ") {
			t.Fatalf("document %d is %.99v", i, docs[i])
		}
	}
}

func TestEndlessInputStopsAtAFault(t *testing.T) {
	errBroken := errors.New("broken")
	ctx, cancel := context.WithCancel(t.Context())
	for _, c := range []struct {
		want  string
		fault func() (source.Document, error)
	}{
		{"broken", func() (source.Document, error) { return source.Document{}, errBroken }},
		{"document 3 is not valid UTF-8", func() (source.Document, error) { return source.Document{Text: "caf\xe9"}, nil }},
		{"line 3: a token is longer", func() (source.Document, error) { return source.Document{Text: strings.Repeat("x", 3*maxToken)}, nil }},
		{"context canceled", func() (source.Document, error) { cancel(); return source.Document{}, nil }},
	} {
		_, err := FromDocuments(ctx, func(yield func(source.Document, error) bool) {
			for yield(source.Document{Text: "a"}, nil) && yield(source.Document{Text: "b"}, nil) && yield(c.fault()) {
				continue
			}
		}, Config{})
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
	_, err := FromSentences(ctx, func(yield func([]string) bool) {
		for yield(nil) {
			continue
		}
	}, Config{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
