package service

import "github.com/wordloom/wordloom"

func (c *call) index() error {
	var o wordloom.Options
	s, err := c.source(&o)
	if err != nil {
		return err
	}
	m, err := wordloom.Index(c.ctx, s, o)
	if err != nil {
		return err
	}
	return c.handOver(m, map[string]any{})
}

// search replies with a list for each text, of each hit's id and text, and with their scores.
func (c *call) search() error {
	var q wordloom.Search
	if err := c.decode(&q); err != nil {
		return err
	}
	found, err := c.model().SearchBatch(c.ctx, c.texts, q)
	for _, hits := range found {
		var fields []string
		for _, hit := range hits {
			fields = append(fields, hit.ID, hit.Text)
			c.reply.numbers = append(c.reply.numbers, hit.Score)
		}
		c.reply.addList(fields...)
	}
	return err
}
