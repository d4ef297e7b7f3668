package format

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"strconv"

	"github.com/wordloom/wordloom/internal/raw"
)

// parseFloat accepts any number, NaN and those out of range included.
func parseFloat(field []byte) (float32, bool) {
	x, err := strconv.ParseFloat(raw.String(field), 32)
	if s := string(field[:min(len(field), 4)]); err != nil && (s == "-nan" || s == "-NaN") { // C's printf
		return float32(math.NaN()), true
	}
	return float32(x), err == nil || errors.Is(err, strconv.ErrRange)
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parsePlain parses the usual row, of exactly len(vector) finite numbers with
// one space between them, or reports that it is not one.
//
// Up to 15 digits and their power of ten are exact in float64, so one division
// rounds correctly. Rounding that to float32 is right too, unless it lies just
// halfway. That, and any other spelling, is left to strconv.
func parsePlain(text []byte, vector []float32) bool {
	at := 0
	for k := range vector {
		if at >= len(text) {
			return false
		}
		start, negative := at, 0
		if text[at] == '-' {
			negative = 1
		}
		at += negative
		var digits uint64
		for ; at < len(text) && text[at]-'0' < 10; at++ {
			digits = digits*10 + uint64(text[at]-'0')
		}
		count, decimals := at-start-negative, 0
		if at < len(text) && text[at] == '.' {
			at++
			point := at
			digits, at = appendDigits(digits, text, at)
			decimals = at - point
		}
		count += decimals
		exact := math.Float64bits(float64(int64(digits)) / powersOfTen[decimals%len(powersOfTen)])
		halfway := exact&(1<<29-1) == 1<<28 // in the 29 bits that float32 drops
		if count > 0 && count < len(powersOfTen) && !halfway && (at == len(text) || text[at] == ' ') {
			vector[k] = float32(math.Float64frombits(exact | uint64(negative)<<63))
		} else {
			for at < len(text) && text[at] != ' ' {
				at++
			}
			var ok bool
			if vector[k], ok = parseFloat(text[start:at]); !ok || !finite(vector[k:k+1]) {
				return false
			}
		}
		at++
	}
	return at > len(text)
}

// appendDigits adds the digits at text[at:] to n, and returns where they end.
// It takes up to eight at once, without a branch on how many there are.
func appendDigits(n uint64, text []byte, at int) (uint64, int) {
	const ones = 0x0101010101010101
	if at+8 <= len(text) {
		x := binary.LittleEndian.Uint64(text[at:]) ^ '0'*ones // each digit becomes its value
		notDigits := (x | (x + 0x76*ones)) & (0x80 * ones)    // the top bit of each byte above 9
		count := bits.TrailingZeros64(notDigits) / 8
		x <<= 64 - 8*count                       // leading zeros take the others' place
		x = (x*10 + x>>8) & 0x00ff00ff00ff00ff   // pairs of digits
		x = (x*100 + x>>16) & 0x0000ffff0000ffff // fours
		n = n*uint64(powersOfTen[count]) + uint64(uint32(x*10000+x>>32))
		at += count
	}
	for ; at < len(text) && text[at]-'0' < 10; at++ {
		n = n*10 + uint64(text[at]-'0')
	}
	return n, at
}
