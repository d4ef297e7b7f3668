package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/text/source"
)

//go:embed analysers.py
var analysersScript string

// thaiWordList is where Debian's hunspell-th puts its words.
const thaiWordList = "/usr/share/hunspell/th_TH.dic"

// segmentCase is a way to tokenize a file of data/tasks/segment.
type segmentCase struct {
	name, language, peer string
	// learnOn is the corpus, if the tokenizer does not learn from the file itself.
	learnOn, wordList string
}

var segmentCases = []segmentCase{
	{name: "Chinese", language: "zh", peer: "jieba"},
	{name: "Japanese", language: "ja"},
	{name: "Thai", language: "th", learnOn: "corpora/th-posts.txt.gz"},
	{name: "Thai with hunspell-th", language: "th", learnOn: "corpora/th-posts.txt.gz", wordList: thaiWordList},
}

// languages measures the tokenizers of Chinese, Japanese and Thai.
func (b *bench) languages() error {
	if !b.selected.MatchString("languages") {
		return nil
	}
	t := &table{[]string{"text", "program", "word F1"}}
	for _, c := range segmentCases {
		if _, err := os.Stat(c.wordList); c.wordList != "" && err != nil {
			log.Printf("%s is left out: %v", c.name, err)
			continue
		}
		f1, err := b.segment(c)
		if err != nil {
			return err
		}
		t.row(c.name, "wordloom", fmt.Sprintf("%.1f", f1))
	}
	if b.pythonHas("jieba") {
		texts, err := column(b.segmentFile("zh"), "text")
		if err != nil {
			return err
		}
		tokens, err := b.analyse("jieba", texts)
		if err != nil {
			return err
		}
		f1, err := b.wordF1("zh", lines(tokens.output))
		if err != nil {
			return err
		}
		t.row("Chinese", "jieba", fmt.Sprintf("%.1f", f1))
	}

	t = &table{speedHeading}
	for _, c := range segmentCases[:2] {
		texts, err := inventSentences(b.segmentFile(c.language))
		if err != nil {
			return err
		}
		if err := b.timeTokens(t, c.name, texts, c.peer); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) segmentFile(language string) string {
	return b.data("tasks/segment/" + language + ".csv.gz")
}

// segment returns the F1 of a case's tokens.
func (b *bench) segment(c segmentCase) (float64, error) {
	texts, err := column(b.segmentFile(c.language), "text")
	if err != nil {
		return 0, err
	}
	corpus, options := wordloom.Files(b.segmentFile(c.language)), wordloom.Options{Column: []string{"text"}}
	if c.learnOn != "" {
		corpus, options = wordloom.Files(b.data(c.learnOn)), wordloom.Options{}
	}
	if c.wordList != "" {
		options.UserDictionary = []string{c.wordList}
	}
	tokens, err := tokenized(corpus, options, texts)
	if err != nil {
		return 0, err
	}
	for i := range texts {
		texts[i] = strings.Join(tokens[i], " ")
	}
	return b.wordF1(c.language, texts)
}

// wordF1 scores a line of tokens for each sentence.
func (b *bench) wordF1(language string, tokens []string) (f1 float64, err error) {
	m, err := measure(joinLines(tokens), "python3", filepath.Join(b.shared, "tools", "segments.py"), b.segmentFile(language), "/dev/stdin")
	if err != nil {
		return 0, err
	}
	_, err = fmt.Sscanf(string(m.output), "f1=%f", &f1)
	return f1, err
}

// inventSentences walks at random through the pairs of words in a file's sentences.
// Copies would not do, since wordloom cuts each distinct run only once.
func inventSentences(path string) (texts []string, err error) {
	const totalBytes = 5e6
	sentences, err := column(path, "words")
	if err != nil {
		return nil, err
	}
	followers := map[string][]string{} // "" starts and ends a sentence
	for _, sentence := range sentences {
		previous := ""
		for _, word := range append(strings.Fields(sentence), "") {
			followers[previous] = append(followers[previous], word)
			previous = word
		}
	}
	random := rand.New(rand.NewPCG(1, 0))
	next := func(word string) string { return followers[word][random.IntN(len(followers[word]))] }
	for size := 0; size < totalBytes; {
		var text strings.Builder
		for word := next(""); word != ""; word = next(word) {
			text.WriteString(word)
		}
		texts = append(texts, text.String())
		size += text.Len()
	}
	return texts, nil
}

var speedHeading = []string{"text", "MB", "program", "seconds"}

// timeTokens times the command tokenize, which also learns, and a peer if one is named.
func (b *bench) timeTokens(t *table, name string, texts []string, peer string) error {
	text := joinLines(texts)
	row := func(program string, m measurement) {
		t.row(name, fmt.Sprintf("%.1f", float64(len(text))/1e6), program, fmt.Sprintf("%.2f", m.seconds))
	}
	runs, err := b.repeated(text, b.wordloom, "tokenize", "-")
	if err != nil {
		return err
	}
	row("wordloom", median(runs))
	if peer == "" || !b.pythonHas(peer) {
		return nil
	}
	m, err := b.analyse(peer, texts)
	if err == nil {
		row(peer, m)
	}
	return err
}

func (b *bench) pythonHas(module string) bool {
	if b.python != "" {
		if _, err := measure(nil, b.python, "-c", "import "+module); err == nil {
			return true
		}
	}
	log.Printf("%s is left out; name a Python that has it with -python", module)
	return false
}

func (b *bench) analyse(peer string, texts []string) (measurement, error) {
	return measure(joinLines(texts), b.python, "-c", analysersScript, peer)
}

// tokenized learns a tokenizer as training does, and returns its tokens of each text.
func tokenized(corpus wordloom.Source, o wordloom.Options, texts []string) (tokens [][]string, err error) {
	ctx := context.Background()
	o.Kind, o.MaxWords = "onehot", 1
	m, err := wordloom.Train(ctx, corpus, o)
	if err != nil {
		return nil, err
	}
	defer m.Close()
	tokens = make([][]string, len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		tokens[i], err = m.Tokenize(ctx, texts[i])
	}
	return tokens, err
}

// column returns the cells of one column of a table.
func column(path, name string) (cells []string, err error) {
	rows, err := source.ReadRows(context.Background(), path, source.Options{})
	if err != nil {
		return nil, err
	}
	index := slices.Index(rows[0].Cells, name)
	for _, row := range rows[1:] {
		cells = append(cells, row.Cells[index])
	}
	return cells, nil
}

func joinLines(texts []string) []byte { return []byte(strings.Join(texts, "\n") + "\n") }

func lines(text []byte) []string { return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n") }
