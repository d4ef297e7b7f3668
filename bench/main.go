// Command bench times wordloom beside its peers, and prints the speed ratio,
// peak memory and quality of each case as a Markdown table.
//
//	go run ./bench -python ENV/bin/python -psgnscc PROGRAM -run 'skipgram|cbow'
//
// A peer that is not given is left out. docs/benchmarks.md has the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type bench struct {
	shared, python, psgnscc, glove, fastText, spark string
	hnswlib, cores                                  string
	repeat                                          int
	selected                                        *regexp.Regexp
	dir, wordloom                                   string
	peerRuns                                        map[string]measurement
}

func main() {
	log.SetFlags(0)
	b := &bench{peerRuns: map[string]measurement{}}
	flag.StringVar(&b.shared, "shared", "../shared", "the folder with data/ and tools/")
	flag.StringVar(&b.python, "python", "python3", "a Python with gensim 4.4, scikit-learn and openTSNE")
	flag.StringVar(&b.psgnscc, "psgnscc", "", "the pSGNScc program")
	flag.StringVar(&b.glove, "glove", "", "the folder with Stanford GloVe's four programs")
	flag.StringVar(&b.fastText, "fasttext", "", "the fastText program")
	flag.StringVar(&b.hnswlib, "hnswlib", "", "a Python with hnswlib")
	flag.StringVar(&b.spark, "spark", "", "the address of a Spark master, such as spark/local-cluster prints")
	flag.StringVar(&b.cores, "cores", "16,64", "the numbers of cores for which critical-path estimates")
	flag.IntVar(&b.repeat, "repeat", 5, "runs of wordloom before and after each peer, of which the median is reported")
	pattern := flag.String("run", "^(skipgram|cbow|queries)$", "a regular expression for the cases to run")
	flag.Parse()
	if err := b.run(*pattern); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(pattern string) (err error) {
	if b.selected, err = regexp.Compile(pattern); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "wordloom-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	b.wordloom = b.path("wordloom")
	if _, err := measure(nil, "go", "build", "-o", b.wordloom, "github.com/wordloom/wordloom/cmd/wordloom"); err != nil {
		return err
	}
	if _, err := measure(nil, b.python, "-c", "import gensim"); err != nil {
		log.Printf("%s has no gensim, so gensim is left out; name another with -python", b.python)
		b.python = ""
	}
	for _, cases := range []func() error{b.training, b.logs, b.queries, b.approximate, b.maps, b.server, b.senses, b.classifiers, b.languages, b.koreanTokens, b.texts, b.criticalPaths} {
		if err := cases(); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) data(name string) string { return filepath.Join(b.shared, "data", name) }

// table prints its heading before its first row.
type table struct{ heading []string }

func (t *table) row(cells ...string) {
	if t.heading != nil {
		fmt.Printf("\n| %s |\n|%s\n", strings.Join(t.heading, " | "), strings.Repeat("---|", len(t.heading)))
		t.heading = nil
	}
	fmt.Printf("| %s |\n", strings.Join(cells, " | "))
}
