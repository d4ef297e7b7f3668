package service

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/option"
)

// source decodes the keywords, and returns what the call reads.
func (c *call) source(o *wordloom.Options, requests ...any) (wordloom.Source, error) {
	if err := c.decode(append(requests, o)...); err != nil {
		return wordloom.Source{}, err
	}
	switch c.Source {
	case "texts":
		return wordloom.Texts(each(c.data, func(m *message) []string { return m.texts })), nil
	case "lists":
		return wordloom.Sentences(each(c.data, (*message).lists)), nil
	case "table", "spark":
		if o.Format != "" {
			return wordloom.Source{}, option.Errorf("format", "has no effect on a frame")
		}
		o.Format = "jsonl"
		if c.Source == "spark" {
			return wordloom.SparkFrame(func(script string) { c.send(&message{Op: "spark", Result: script}) }), nil
		}
		return wordloom.Reader(&tableReader{call: c}), nil
	}
	if slices.Contains(c.texts, "-") || slices.Contains(c.texts, "/dev/stdin") {
		return wordloom.Source{}, errors.New("standard input is not a path here; pass sys.stdin")
	}
	return wordloom.Files(c.texts...), nil
}

// nextData returns the client's next batch, or nil after the last. It asks for the one
// after at once, so that the client prepares that while this one is read.
func (c *call) nextData() *message {
	if c.Source == "" {
		return nil
	}
	if !c.asked {
		c.send(&message{Op: "more"})
	}
	m := c.receive(c.ctx)
	c.asked = m != nil && m.Op == "data"
	if !c.asked {
		c.Source = ""
		return nil
	}
	c.send(&message{Op: "more"})
	return m
}

// drain takes the batch that a call has asked for and no longer wants.
func (c *call) drain() {
	if c.asked {
		c.receive(c.ctx)
	}
}

func (c *call) data(yield func(*message) bool) {
	for m := c.nextData(); m != nil; m = c.nextData() {
		if !yield(m) {
			return
		}
	}
}

// each yields the items of each batch.
func each[T any](batches iter.Seq[*message], items func(*message) []T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for m := range batches {
			for _, item := range items(m) {
				if !yield(item) {
					return
				}
			}
		}
	}
}

// tableReader reads batches of JSON Lines as one file.
type tableReader struct {
	*call
	batch strings.Reader
}

func (r *tableReader) Read(p []byte) (int, error) {
	for r.batch.Len() == 0 {
		m := r.nextData()
		if m == nil {
			return 0, cmp.Or(r.ctx.Err(), io.EOF)
		}
		r.batch.Reset(m.texts[0])
	}
	return r.batch.Read(p)
}
