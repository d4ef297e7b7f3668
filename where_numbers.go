package wordloom

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/wordloom/wordloom/internal/lazy"
)

// Numbers with a decimal point and with a decimal comma, whose digits may stand in groups.
var (
	withPoint = lazy.Regexp(`^[-+]?(\d*|[1-9]\d{0,2}((,\d\d)*,\d{3}|([,'’ ]\d{3})+))(\.\d*)?$`)
	withComma = lazy.Regexp(`^[-+]?(\d*|[1-9]\d{0,2}([.'’ ]\d{3})+)(,\d*)?$`)
)

// bareNumber strips a cell of what a spreadsheet may show around a number: a sign of currency or per cent.
func bareNumber(cell string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '%', r == '원', r == '円', r == '元', unicode.Is(unicode.Sc, r):
			return -1
		case r == '−':
			return '-'
		}
		return r
	}, norm.NFKC.String(cell)))
}

// showsDecimalComma reports whether a cell is a number only if a comma is the decimal mark, as "12,5" is and "1,250" is not.
func showsDecimalComma(cell string) bool {
	return strings.Contains(cell, ",") && withComma().MatchString(bareNumber(cell)) && !withPoint().MatchString(bareNumber(cell))
}

// numberIn reads a cell of a column that has decimal commas, or else points.
func numberIn(cell string, decimalComma bool) (x float64, ok bool) {
	x, err := strconv.ParseFloat(cell, 64)
	if err == nil && !decimalComma {
		return x, !math.IsNaN(x)
	}
	bare, mark := bareNumber(cell), '.'
	switch {
	case decimalComma && withComma().MatchString(bare):
		mark = ','
	case !withPoint().MatchString(bare):
		return x, err == nil && !math.IsNaN(x)
	}
	x, err = strconv.ParseFloat(strings.Map(func(r rune) rune {
		switch {
		case r == mark:
			return '.'
		case r == '-', unicode.IsDigit(r):
			return r
		}
		return -1
	}, bare), 64)
	return x, err == nil
}
