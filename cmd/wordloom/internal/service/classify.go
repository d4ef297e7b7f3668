package service

import "github.com/wordloom/wordloom"

// eachPredicted visits the labels of each text of the call's source.
func (c *call) eachPredicted(l wordloom.Labelling, visit func(wordloom.Predicted)) error {
	var o wordloom.Options
	s, err := c.source(&o, &l)
	if err != nil {
		return err
	}
	for row, err := range c.model().PredictRows(c.ctx, s, o, l) {
		if err != nil {
			return err
		}
		visit(row)
		c.sendFullPart()
	}
	return nil
}

func (c *call) classes() error {
	c.reply.texts = c.model().Classes()
	return nil
}

// predict replies with a list of labels for each text, and their probabilities.
func (c *call) predict() error {
	return c.eachPredicted(wordloom.Labelling{}, func(row wordloom.Predicted) {
		labels := make([]string, len(row.Predictions))
		for i, p := range row.Predictions {
			labels[i] = p.Label
			c.reply.numbers = append(c.reply.numbers, p.Probability)
		}
		c.reply.addList(labels...)
	})
}

// probabilities replies with a row for each text, in the order of the classes.
func (c *call) probabilities() error {
	classes, columns := c.model().Classes(), map[string]int{}
	for column, label := range classes {
		columns[label] = column
	}
	numbers := make([]float32, len(classes))
	return c.eachPredicted(wordloom.Labelling{N: len(classes), Always: true}, func(row wordloom.Predicted) {
		clear(numbers)
		for _, p := range row.Predictions {
			numbers[columns[p.Label]] = p.Probability
		}
		c.reply.numbers = append(c.reply.numbers, numbers...)
	})
}

func (c *call) explain() error {
	rows := [][]wordloom.Prediction{}
	err := c.eachPredicted(wordloom.Labelling{Explain: true}, func(row wordloom.Predicted) { rows = append(rows, row.Predictions) })
	return c.result(rows, err)
}
