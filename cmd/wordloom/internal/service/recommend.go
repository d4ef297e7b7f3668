package service

import "github.com/wordloom/wordloom"

// recommend takes a list of items for each history.
func (c *call) recommend() error {
	var choice wordloom.History
	if err := c.decode(&choice); err != nil {
		return err
	}
	var histories []wordloom.History
	for _, items := range c.lists() {
		h := choice
		h.Items = items
		histories = append(histories, h)
	}
	answers, err := c.model().RecommendBatch(c.ctx, histories)
	var all wordloom.Understood // a batch gets one warning of each kind
	for _, answer := range answers {
		if len(answer.Neighbors) > 0 {
			first := &answer.Neighbors[0]
			all.Unknown = append(all.Unknown, first.Unknown...)
			all.Popular = all.Popular || first.Popular
			first.Understood = wordloom.Understood{}
		}
		_ = c.ranked(answer.Neighbors, nil) // it returns only the error that it is given
	}
	c.reply.Warnings = append(c.reply.Warnings, all.Notes()...)
	return err
}

func (c *call) recommendations() error {
	var (
		choice wordloom.History
		to     wordloom.Output
		o      wordloom.Options
	)
	log, err := c.source(&o, &choice, &to)
	if err != nil {
		return err
	}
	return wordloom.WriteRecommendations(c.ctx, c.model(), log, o, choice, to)
}

// labels replies with all words, and with the labels of each.
func (c *call) labels() (err error) {
	m := c.model()
	c.reply.texts, err = m.Words(m.Len())
	rows := make([]map[string]string, len(c.reply.texts))
	for i, word := range c.reply.texts {
		rows[i] = m.Key(word).Columns
	}
	return c.result(rows, err)
}

func (c *call) where() (err error) {
	c.reply.texts, err = c.model().Where(c.ctx, c.texts...)
	return err
}
