package main

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"
)

//go:embed mllib.py
var mllibScript []byte

// peer is another tool's run, which writes its vectors to out.
type peer struct {
	name, out string
	run       func() (measurement, error)
}

// peers returns those of a case that were given.
func (b *bench) peers(c trainingCase, text string) (peers []peer) {
	out := b.path("peer.bin")
	if c.psgnscc && b.psgnscc != "" {
		settings := "-binary 1 -size 100 -window 5 -negative 5 -sample 1e-3 -iter 5 -min-count 5 -threads 2 -T 500000 -C 8 -debug 0"
		command := []string{"OPENBLAS_NUM_THREADS=1", b.psgnscc, "-train", text, "-output", out}
		peers = append(peers, peer{"pSGNScc", out, once(append(command, strings.Fields(settings)...)...)})
	}
	if c.mllib != "" {
		script, out := b.path("mllib.py"), b.path("mllib.vec")
		submit := []string{"spark-submit", "--master", b.spark, "--driver-memory", "4g", "--executor-memory", "2g", script, text, out}
		peers = append(peers, peer{"MLlib", out, func() (measurement, error) {
			if err := os.WriteFile(script, mllibScript, 0o600); err != nil {
				return measurement{}, err
			}
			return measure(nil, append(submit, strings.Fields(c.mllib)...)...)
		}})
	}
	if c.fastText && b.fastText != "" {
		run := once(b.fastText, "skipgram", "-input", text, "-output", b.path("fasttext"), "-thread", "2", "-verbose", "0")
		peers = append(peers, peer{"fastText", b.path("fasttext.vec"), run})
	}
	if c.glove && b.glove != "" {
		peers = append(peers, peer{"Stanford GloVe", out, func() (measurement, error) { return b.stanford(text, out) }})
	}
	if model, flags, _ := strings.Cut(c.gensim, " "); model != "" && b.python != "" {
		name := map[bool]string{false: "gensim", true: "SciPy + scikit-learn"}[model == "svd"]
		command := []string{b.python, filepath.Join(b.shared, "tools", "peers.py"), model, text, out}
		peers = append(peers, peer{name, out, once(append(command, strings.Fields(flags)...)...)})
	}
	return peers
}

func once(command ...string) func() (measurement, error) {
	return func() (measurement, error) { return measure(nil, command...) }
}

// stanford runs GloVe's four programs, and converts their vectors to out.
func (b *bench) stanford(text, out string) (measurement, error) {
	const script = `set -e; cd "$3"
"$1/vocab_count" -min-count 5 -verbose 0 < "$2" > vocab.txt
"$1/cooccur" -memory 4 -vocab-file vocab.txt -window-size 15 -verbose 0 < "$2" > cells.bin
"$1/shuffle" -memory 4 -verbose 0 < cells.bin > shuffled.bin
"$1/glove" -save-file glove -threads 2 -input-file shuffled.bin -x-max 10 -iter 15 -vector-size 100 -binary 0 -vocab-file vocab.txt -verbose 0`
	programs, err := filepath.Abs(b.glove)
	if err != nil {
		return measurement{}, err
	}
	m, err := measure(nil, "sh", "-c", script, "sh", programs, text, b.dir)
	if err == nil {
		_, err = measure(nil, b.wordloom, "convert", b.path("glove.txt"), out)
	}
	return m, err
}
