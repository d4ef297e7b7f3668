package wordloom

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/index"
	"github.com/wordloom/wordloom/internal/lazy"
	"github.com/wordloom/wordloom/option"
)

// condition is a test of one column of a model's labels.
type condition struct {
	column   int
	operator string
	values   []string // of which one must match
	// decimalComma says how the column writes its numbers.
	decimalComma bool
}

var conditionPattern = lazy.Regexp(`(?s)^(.+?)(!=|<=|>=|==?|<|>|~)(.*)$`)

func parseCondition(text string, columns []string) (condition, error) {
	parts := conditionPattern().FindStringSubmatch(text)
	if parts == nil {
		return condition{}, option.Errorf("where", "is %q, but must be a column, one of = != < <= > >= ~, and a value, as in genres=Comedy", text)
	}
	name := strings.TrimSpace(parts[1])
	c := condition{column: slices.Index(columns, name), operator: parts[2], values: trimmed(strings.Split(strings.ToLower(parts[3]), "|"))}
	if c.column < 0 {
		c.column = slices.IndexFunc(columns, func(column string) bool { return strings.EqualFold(column, name) })
	}
	if c.column < 0 {
		return c, option.Errorf("where", "names the column %q, but the model's labels have %s", name, abridge(columns))
	}
	return c, nil
}

func trimmed(texts []string) []string {
	for i, text := range texts {
		texts[i] = strings.TrimSpace(text)
	}
	return texts
}

func (c condition) holds(cell string) bool {
	cell = strings.ToLower(cell)
	return slices.ContainsFunc(c.values, func(value string) bool { return c.matches(cell, value) }) != (c.operator == "!=")
}

func (c condition) matches(cell, value string) bool {
	switch c.operator {
	case "~":
		return strings.Contains(cell, value)
	case "=", "==", "!=": // the cell may be a list
		parts := trimmed(strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune("|;,\n", r) }))
		return cell == value || slices.ContainsFunc(parts, func(part string) bool {
			order, ok := compareCells(part, value, false)
			return ok && order == 0
		})
	}
	order, ok := compareCells(cell, value, c.decimalComma)
	if !ok || order == 0 {
		return ok && strings.HasSuffix(c.operator, "=")
	}
	return order < 0 == strings.HasPrefix(c.operator, "<")
}

// compareCells compares as numbers if the value is one, and else as text. A cell
// that is empty, or is no number where the value is, has no order.
func compareCells(cell, value string, decimalComma bool) (order int, ok bool) {
	y, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(y) {
		return strings.Compare(cell, value), cell != ""
	}
	x, ok := numberIn(cell, decimalComma)
	if x == y && math.Abs(x) >= 1<<53 && len(cell) == len(value) { // long ids differ past a float's digits
		return strings.Compare(cell, value), true
	}
	return cmp.Compare(x, y), ok
}

// survey finds how the column writes its numbers, if the condition orders by them, and notes the cells that are none.
func (c *condition) survey(ctx context.Context, labels *embedding.Labels, rows int) {
	if _, err := strconv.ParseFloat(c.values[0], 64); err != nil || !strings.ContainsAny(c.operator, "<>") {
		return
	}
	var others []string
	for id := 0; id < rows && !c.decimalComma; id++ {
		c.decimalComma = showsDecimalComma(labels.Cell(id, c.column))
	}
	for id := range rows {
		if cell := labels.Cell(id, c.column); cell != "" {
			if _, ok := numberIn(cell, c.decimalComma); !ok {
				others = append(others, cell)
			}
		}
	}
	if len(others) > 0 {
		notef(ctx, "left out the keys whose %s is no number: %s", labels.Columns[c.column], abridge(others))
	}
}

// selections keeps the last few filters that conditions have made.
type selections struct {
	sync.Mutex
	made map[selection]*embedding.Filter
}

type selection struct {
	within     *embedding.Filter
	conditions string
}

// where returns the words of a filter, or of all if it is nil, whose labels meet all the conditions.
func (m *Model) where(ctx context.Context, within *embedding.Filter, conditions []string) (*embedding.Filter, error) {
	const mostKept = 64
	if len(conditions) == 0 {
		return within, nil
	}
	key := selection{within, strings.Join(conditions, "\x00")}
	m.selections.Lock()
	defer m.selections.Unlock()
	if f := m.selections.made[key]; f != nil {
		return f, nil
	}
	words, err := m.wordsWhere(ctx, within, conditions)
	if err != nil {
		return nil, err
	}
	if len(words) == 0 {
		notef(ctx, "nothing in the model meets %s", strings.Join(conditions, " and "))
	}
	f, err := m.vectors.Filter(words)
	if err != nil {
		return nil, err
	}
	if len(m.selections.made)%mostKept == 0 {
		m.selections.made = map[selection]*embedding.Filter{}
	}
	m.selections.made[key] = f
	return f, nil
}

func (m *Model) wordsWhere(ctx context.Context, within *embedding.Filter, texts []string) (words []string, err error) {
	if !m.hasLabels() {
		return nil, option.Errorf("where", "needs a model with labels; add them with `labels`, in training or converting")
	}
	conditions := make([]condition, len(texts))
	for i, text := range texts {
		if conditions[i], err = parseCondition(text, m.vectors.LabelColumns()); err != nil {
			return nil, err
		}
	}
	searched := index.Options{Filter: within.IDs()}
	err = m.vectors.ViewIndex(func(d *embedding.Data, _ *index.Index) error {
		for i := range conditions {
			conditions[i].survey(ctx, d.Labels, m.Len())
		}
		for id := range m.Len() {
			fails := func(c condition) bool { return !c.holds(d.Labels.Cell(id, c.column)) }
			if searched.Allows(id) && !slices.ContainsFunc(conditions, fails) {
				words = append(words, d.Vocab.Word(id))
			}
		}
		return nil
	})
	return words, err
}

// Where returns the words whose labels meet all of some conditions, which are those of [Query.Where].
func (m *Model) Where(ctx context.Context, conditions ...string) ([]string, error) {
	filter, err := m.where(ctx, nil, conditions)
	switch {
	case err != nil:
		return nil, err
	case filter == nil:
		return m.Words(m.Len())
	default:
		return filter.Words()
	}
}
