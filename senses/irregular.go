package senses

import (
	"slices"
	"strings"
	"sync"
)

// areIrregularForms reports whether two words can be forms of one English word, though neither is the other with an ending.
func areIrregularForms(a, b string) bool {
	return slices.ContainsFunc(irregularWords(), func(forms []string) bool { return slices.Contains(forms, a) && slices.Contains(forms, b) })
}

// tradeEndings reports whether two words differ as an English singular and its plural may, such as "knife" and "knives".
func tradeEndings(a, b string) bool {
	isPlural := func(one, many string) bool {
		return slices.ContainsFunc(pluralEndings(), func(endings []string) bool {
			stem, ok := strings.CutSuffix(one, endings[0])
			return ok && many == stem+endings[1]
		})
	}
	return isPlural(a, b) || isPlural(b, a)
}

var pluralEndings = groupsOf("man,men fe,ves us,i us,era us,ora um,a on,a is,es ex,ices ix,ices")

var irregularWords = groupsOf(`
	child,children die,dice,dying foot,feet goose,geese louse,lice man,men mouse,mice ox,oxen penny,pence person,people tooth,teeth
	bad,worse,worst good,better,best far,farther,further,farthest,furthest
	arise,arose,arisen be,am,is,are,was,were,been bear,bore,born,borne become,became begin,began,begun bend,bent bind,bound
	bite,bit,bitten bleed,bled blow,blew,blown break,broke,broken breed,bred bring,brought build,built buy,bought catch,caught
	choose,chose,chosen cling,clung come,came creep,crept cry,cries,cried dig,dug do,did,done draw,drew,drawn drink,drank,drunk
	drive,drove,driven dry,dries,dried eat,ate,eaten fall,fell,fallen feed,fed feel,felt fight,fought find,found flee,fled fling,flung
	fly,flies,flew,flown forget,forgot,forgotten freeze,froze,frozen get,got,gotten give,gave,given go,went,gone grind,ground
	grow,grew,grown hang,hung have,has,had hide,hid,hidden hold,held keep,kept kneel,knelt know,knew,known lay,laid lead,led
	leave,left lend,lent lie,lay,lain,lying light,lit lose,lost make,made meet,met pay,paid ride,rode,ridden ring,rang,rung
	rise,rose,risen run,ran say,said see,saw,seen seek,sought sell,sold send,sent shake,shook,shaken shine,shone shoot,shot
	shrink,shrank,shrunk sing,sang,sung sink,sank,sunk sit,sat sleep,slept slide,slid speak,spoke,spoken speed,sped spend,spent
	spin,spun spit,spat spring,sprang,sprung stand,stood steal,stole,stolen stick,stuck sting,stung strike,struck,stricken string,strung
	swear,swore,sworn sweep,swept swim,swam,swum swing,swung take,took,taken teach,taught tear,tore,torn tell,told think,thought
	throw,threw,thrown tie,tying try,tries,tried understand,understood use,using wake,woke,woken wear,wore,worn weave,wove,woven
	win,won wind,wound write,wrote,written`)

// groupsOf splits a text on first use, since most commands need none.
func groupsOf(text string) func() [][]string {
	return sync.OnceValue(func() (groups [][]string) {
		for group := range strings.FieldsSeq(text) {
			groups = append(groups, strings.Split(group, ","))
		}
		return groups
	})
}
