package service

import (
	"github.com/wordloom/wordloom"
)

func (c *call) align() error {
	var alignment wordloom.Alignment
	if err := c.decode(&alignment); err != nil {
		return err
	}
	for _, pair := range c.lists() {
		alignment.Pair = append(alignment.Pair, [2]string(pair))
	}
	models := c.allModels()
	aligned, match, err := wordloom.Align(c.ctx, models[0], models[1], alignment)
	if err != nil {
		return err
	}
	return c.handOver(aligned, map[string]any{"alignment": match})
}

// records replies with neighbours as --json prints them.
func (c *call) records(neighbors []wordloom.Neighbor, err error) error {
	if len(neighbors) > 0 {
		c.tell(neighbors[0].Understood)
	}
	return c.result(neighbors, err)
}

// similarRecords takes the words to add as its texts. A second model is searched in place of the first.
func (c *call) similarRecords() error {
	query := wordloom.Query{Plus: c.texts}
	if err := c.decode(&query); err != nil {
		return err
	}
	models := c.allModels()
	if len(models) == 1 {
		return c.records(models[0].Similar(c.ctx, query))
	}
	answers, err := models[0].SimilarIn(c.ctx, models[1], query)
	if err != nil {
		return err
	}
	return c.records(answers[0].Neighbors, answers[0].Err)
}

func (c *call) similarityRecord() error {
	s, err := c.model().Similarity(c.ctx, c.texts[0], c.texts[1])
	c.tell(s.Understood)
	return c.result(s, err)
}

// axis takes three lists: the two poles, and the words.
func (c *call) axis() error {
	lists := c.lists()
	axis := wordloom.Axis{From: lists[0], To: lists[1], Word: lists[2]}
	if err := c.decode(&axis); err != nil {
		return err
	}
	return c.records(c.model().Axis(c.ctx, axis))
}

func (c *call) bias() error {
	var test wordloom.BiasTest
	if err := c.decode(&test); err != nil {
		return err
	}
	return c.result(c.model().Bias(c.ctx, test))
}

func (c *call) plotPath() error {
	var (
		what wordloom.Map
		to   wordloom.Output
	)
	if err := c.decode(&what, &to); err != nil {
		return err
	}
	return c.result(wordloom.PlotPath(c.ctx, c.namedModels(), what, to))
}
