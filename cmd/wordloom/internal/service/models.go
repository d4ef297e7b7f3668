package service

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/fileio"
	"github.com/wordloom/wordloom/internal/machine"
	"github.com/wordloom/wordloom/internal/tensors"
	"github.com/wordloom/wordloom/option"
)

// The client knows a model only as a .wl file, which any number of services can map.

// handOver saves a model in a temporary file, which the client then owns.
func (c *call) handOver(m *wordloom.Model, about map[string]any) error {
	file, err := os.CreateTemp("", "wordloom-*.wl")
	if err != nil {
		return err
	}
	if err := cmp.Or(file.Close(), m.Save(c.ctx, file.Name())); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	about["temporary"] = true
	c.describe(m, file.Name(), about)
	return nil
}

func (c *call) describe(m *wordloom.Model, path string, about map[string]any) {
	about["words"], about["dim"] = m.Len(), m.Dim()
	about["kind"], about["sparse"] = m.Embedding().Training().Kind, m.Embedding().Sparse()
	c.reply.Result = about
	c.reply.texts = []string{path}
}

// load converts any file that cannot be mapped as it is.
func (c *call) load() error {
	m, err := wordloom.Open(c.ctx, c.texts[0])
	if err != nil {
		return err
	}
	defer m.Close()
	if isMappable(c.texts[0]) {
		c.describe(m, c.texts[0], map[string]any{})
		return nil
	}
	info, err := m.Info(c.ctx)
	if err != nil {
		return err
	}
	about := map[string]any{"format": info.Format}
	if file, err := os.Stat(c.texts[0]); err == nil && file.Mode().IsRegular() && len(info.Classes) > 0 {
		c.describe(m, c.texts[0], about) // no .wl file holds a classifier of fastText's
		return nil
	}
	return c.handOver(m, about)
}

func isMappable(path string) bool { return tensors.Sniff(fileio.Head(path, 16)) }

func (c *call) open() error {
	m, err := wordloom.Open(c.ctx, c.texts[0])
	if err != nil {
		return err
	}
	m.Name = c.texts[1]
	c.models[c.Models[0]] = m
	return nil
}

// fromVectors takes the words, any counts as decimal texts after them, and the vectors.
func (c *call) fromVectors() error {
	lists := c.lists()
	var counts []uint64
	for _, text := range lists[1] {
		count, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return err
		}
		counts = append(counts, count)
	}
	m, err := wordloom.New(lists[0], c.numbers, counts)
	if err != nil {
		return err
	}
	return c.handOver(m, map[string]any{})
}

func (c *call) train() error {
	var o wordloom.Options
	s, err := c.source(&o)
	if err != nil {
		return err
	}
	return c.trainOn(s, o)
}

func (c *call) trainOn(s wordloom.Source, o wordloom.Options) (err error) {
	if (o.Spark != "" || c.Source == "spark") && o.SparkProgram == "" {
		if o.SparkProgram, err = os.Executable(); err != nil {
			return err
		}
	}
	m, err := wordloom.Train(c.ctx, s, o)
	if err != nil {
		return err
	}
	return c.handOver(m, map[string]any{"summary": m.Summary()})
}

// learnTokenizer makes the smallest model that holds a tokenizer.
func (c *call) learnTokenizer() error {
	var o wordloom.Options
	s, err := c.source(&o)
	if err != nil {
		return err
	}
	if o.Kind != "" {
		return option.Errorf("kind", "has no effect on a tokenizer")
	}
	o.Kind, o.MaxWords = "onehot", 1
	if o.Phrases == 0 { // which alone depend on it
		o.MinCount = 1
	}
	return c.trainOn(s, o)
}

func (c *call) retrofit() error {
	var synonyms wordloom.Synonyms
	if err := c.decode(&synonyms); err != nil {
		return err
	}
	fitted, _, err := wordloom.Retrofit(c.ctx, c.model(), synonyms)
	if err != nil {
		return err
	}
	return c.handOver(fitted, map[string]any{})
}

func (c *call) save() error {
	var (
		conversion wordloom.Conversion
		to         wordloom.Output
	)
	if err := c.decode(&conversion, &to); err != nil {
		return err
	}
	if len(c.Options) == 1 {
		return c.model().Save(c.ctx, to.Path)
	}
	return c.result(wordloom.Convert(c.ctx, c.model(), conversion, to))
}

func (c *call) info() error { return c.result(c.model().Info(c.ctx)) }

// vocabulary replies with all words, and if it is asked to with their counts.
func (c *call) vocabulary() (err error) {
	m := c.model()
	if c.reply.texts, err = m.Words(m.Len()); err != nil || c.Options["counts"] != true {
		return err
	}
	return m.Embedding().View(func(d *embedding.Data) error { return c.result(slices.Clone(d.Vocab.Counts), nil) })
}

// matrix replies with the place of the vectors in the file, or else with the vectors.
func (c *call) matrix() error {
	m := c.model()
	if offset, ok := m.Embedding().Mapped(); ok {
		return c.result(offset, nil)
	}
	what := fmt.Sprintf("a dense matrix of %d × %d", m.Len(), m.Dim())
	if err := machine.Need(8*uint64(m.Len())*uint64(m.Dim()), what, "take some words' vectors, or save the model as .mtx"); err != nil {
		return err
	}
	words, err := m.Words(m.Len())
	if err != nil {
		return err
	}
	c.texts = words
	return c.vectors()
}
