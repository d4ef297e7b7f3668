package service

import (
	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/parallel"
)

// partSize is about how many numbers or tokens a long reply sends at a time.
const partSize = 1 << 18

// sendFullPart sends the reply so far, if it has grown large.
func (c *call) sendFullPart() {
	if len(c.reply.numbers)+len(c.reply.texts) < partSize {
		return
	}
	c.reply.Op = "part"
	c.send(c.reply)
	c.reply = &message{Op: "done", numbers: c.reply.numbers[:0], texts: c.reply.texts[:0]}
}

type pooling struct {
	Pooling string `json:"pooling"`
}

// embed replies with a row for each text, which is zero if none of its words is known.
func (c *call) embed() error {
	var (
		o   wordloom.Options
		how pooling
	)
	s, err := c.source(&o, &how)
	if err != nil {
		return err
	}
	m, err := c.model().WithPooling(how.Pooling)
	if err != nil {
		return err
	}
	zero := make([]float32, m.Dim())
	for row, err := range m.Embed(c.ctx, s, o) {
		if err != nil {
			return err
		}
		if row.Vector == nil {
			row.Vector = zero
		}
		c.reply.numbers = append(c.reply.numbers, row.Vector...)
		c.sendFullPart()
	}
	return nil
}

// tokens applies the model's tokenizer to each text.
func (c *call) tokens() error {
	for batch := range c.data {
		lists := make([][]string, len(batch.texts))
		err := parallel.Try(0, len(lists), func(_, i int) (err error) {
			lists[i], err = c.model().Tokenize(c.ctx, batch.texts[i])
			return err
		})
		if err != nil {
			return err
		}
		for _, tokens := range lists {
			c.reply.addList(tokens...)
		}
		c.sendFullPart()
	}
	return nil
}

// tokenize learns a tokenizer from a source, and replies with the tokens of each passage.
func (c *call) tokenize() error {
	var o wordloom.Options
	s, err := c.source(&o)
	if err != nil {
		return err
	}
	var tokens []string
	for passage, err := range wordloom.Tokenize(c.ctx, s, o) {
		if err != nil {
			return err
		}
		tokens = append(tokens, passage.Tokens...)
		if !passage.Unfinished {
			c.reply.addList(tokens...)
			c.sendFullPart()
			tokens = tokens[:0]
		}
	}
	return nil
}

func (c *call) words() error {
	var (
		o       wordloom.Options
		ranking wordloom.Ranking
	)
	s, err := c.source(&o, &ranking)
	if err != nil {
		return err
	}
	return c.result(wordloom.Words(c.ctx, s, o, ranking))
}

func (c *call) perplexity() error {
	var o wordloom.Options
	s, err := c.source(&o)
	if err != nil {
		return err
	}
	return c.result(c.model().Perplexity(c.ctx, s, o))
}
