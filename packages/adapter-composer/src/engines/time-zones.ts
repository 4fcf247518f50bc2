import { BotError, type Engines } from '@botferry/core';

function offsetMinutes(instant: Date, timeZone: string): number {
  const name = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }).format(instant);
  const [, sign = '+', hours = '0', minutes = '0'] = /GMT([+-])(\d+):(\d+)/.exec(name) ?? [];
  return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
}

/** `convertFromUTC` takes Windows' names of zones as well as IANA's. */
export async function convertFromUtc(): Promise<NonNullable<Engines['natives']>> {
  const { findIana } = await import('windows-iana');
  return {
    convertFromUTC([timestamp, zone]) {
      try {
        const instant = new Date(String(timestamp));
        const offset = offsetMinutes(instant, findIana(String(zone))[0] ?? String(zone));
        return new Date(instant.getTime() + offset * 60_000).toISOString().replace('Z', '0000');
      } catch {
        throw new BotError('convertFromUTC takes a timestamp and the name of a time zone.');
      }
    },
  };
}
