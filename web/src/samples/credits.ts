export const weatherCredit =
  "Weather: daily observations for 2012 to 2015 from NOAA, a US government work in the public domain, by way of vega-datasets.";

export const francCredit =
  "Source: European Central Bank, euro reference rates for the Swiss franc, 2014 to 2016, free at ecb.europa.eu. The daily changes are our own calculation.";

export const unemploymentCredit =
  "Unemployment: the Current Population Survey for 2000 to 2010, from the US Bureau of Labor Statistics, a US government work in the public domain, by way of vega-datasets. BLS.gov cannot vouch for the data or analyses derived from these data after the data have been retrieved from BLS.gov.";

export const carbonCredit =
  "Carbon dioxide: monthly means at Mauna Loa for 1958 to 2020, from the Scripps CO2 Program (scrippsco2.ucsd.edu), under CC BY 4.0 (creativecommons.org/licenses/by/4.0), by way of vega-datasets. The forecasts are our own.";
