import { OptionsFields } from "../options/OptionsFields";
import { fitOptions } from "../options/schema";
import { useStored } from "../preferences/stored";
import { SelectField } from "../ui/Field";
import type { Script } from "./api";
import { fitTrial, restart, wanted } from "./bench";

/** The seats and the options. A change to any of them starts the game again. */
export function SetUp({ script }: { script: Script }) {
  const { minSeats, maxSeats, optionsSchema } = script;
  const asked = useStored(wanted);
  const { seats, options } = fitTrial(script, asked);
  return (
    <section className="card set-up" aria-label="Set-up">
      <SelectField label="Players" value={seats} onChange={({ target }) => restart({ seats: Number(target.value) })}>
        {Array.from({ length: maxSeats - minSeats + 1 }, (_, index) => (
          <option key={index}>{minSeats + index}</option>
        ))}
      </SelectField>
      {optionsSchema && (
        <OptionsFields
          schema={optionsSchema}
          values={options}
          onChange={(values) => restart({ options: fitOptions(optionsSchema, values) ?? {} })}
        />
      )}
    </section>
  );
}
