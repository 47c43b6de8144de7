#!/bin/sh
# A UCI engine that takes a man when it can, and otherwise plays the first legal move. It learns the moves by our
# extension, so that it needs no rules. Like Sanmill, it gives a capture only when it is asked again, and answers on
# an `info` line.
capture=
while read -r word _ name _ values; do
    case $word in
    uci) printf 'option name UGI_Moves type string\noption name Skill type spin min 1 max 9\nuciok\n' ;;
    isready) echo readyok ;;
    setoption) if [ "$name" = UGI_Moves ]; then moves=$values; fi ;;
    go)
        move=${moves%% *}
        for legal in $moves; do
            case $legal in *x*) move=$legal && break ;; esac
        done
        if [ -n "$capture" ]; then
            move=$capture capture=
        elif [ "${move#*x}" != "$move" ]; then
            capture=x${move#*x} move=${move%x*}
        fi
        echo "info string no bestmove yet"
        echo "info depth 1 score cp -17 nodes 50 bestmove $move"
        ;;
    quit) exit 0 ;;
    esac
done
